#!/bin/sh
# The Makefile's install into .venv: sh install.sh PYTHON PROJECT. uv is several times as fast as pip, which stands in.
set -eu
python=$1 project=$2

pip_install() {
    PIP_ROOT_USER_ACTION=ignore $pip install --quiet --no-compile --disable-pip-version-check --constraint constraints.txt "$@"
}

use_own_pip() {
    [ -x .venv/bin/pip ] || $python -m venv .venv
    pip=".venv/bin/python -m pip"
}

with_uv() (
    pip_install --upgrade --only-binary :all: --target .venv/uv uv || exit
    # uv reads none of pip's settings, and must not go past a mirror.
    index=${PIP_INDEX_URL:-$($pip config list | sed -En "s/^(global|install)\.index-url='(.*)'/\2/p" | tail -n 1)}
    [ -z "$index" ] || export UV_DEFAULT_INDEX="${UV_DEFAULT_INDEX:-$index}"
    .venv/uv/bin/uv pip install --quiet --system-certs --python .venv --constraint constraints.txt --editable "$project" pip
)

$python -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bbtui needs Python 3.11 or later: make PYTHON=python3.11")'
# Putting pip into a new environment takes seconds, so the interpreter's own fetches uv if it has one.
$python -m venv --without-pip .venv
pip="$python -m pip"
$python -c 'import pip' 2>/dev/null || use_own_pip
if [ "${INSTALLER:-uv}" != pip ]; then
    with_uv && exit
    echo "uv could not install bbtui, so pip will try." >&2
fi
use_own_pip
pip_install --editable "$project"
