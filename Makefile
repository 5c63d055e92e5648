PYTHON ?= $(shell python3.11 -V >/dev/null 2>&1 && echo python3.11 || echo python3)
BIN := .venv/bin
INSTALLED := .venv/.installed
DEMO_INSTALLED := .venv/.installed-for-demo
COMPILED := .venv/.compiled
DEMO_PACKAGES := numpy scipy pandas sklearn matplotlib mne/io mne/_fiff mne/utils pydantic rich textual
# Without bytecode litellm takes half a minute to import, and a sandbox cannot write any. The packages' tests need none.
COMPILE := $(BIN)/python -W ignore -m compileall -qq -j 0 -x '/tests?/'
# With no cache, mypy spends a fifth of its time collecting garbage. It switches the collector on itself, so that is barred.
MYPY := $(BIN)/python -c 'import gc, mypy.__main__ as cli; gc.disable(); gc.enable = lambda: None; cli.console_entry()'
ROOM_IN_MEMORY := df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 { free = $$4 } END { exit free < 4 * 2^20 }' \
	&& ! grep -q ' /dev/shm .*noexec' /proc/mounts

.PHONY: setup demo test lint

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	sh install.sh "$(PYTHON)" '.[dev,cluster]'
	-$(COMPILE) .venv/lib
	@touch $(DEMO_INSTALLED) $(COMPILED) $@

# Before the demo, only what it imports most of is compiled. That is a quarter of all the code.
$(DEMO_INSTALLED): pyproject.toml constraints.txt
	sh install.sh "$(PYTHON)" .
	-$(COMPILE) bbtui core $(addprefix .venv/lib/*/site-packages/,$(DEMO_PACKAGES))
	@touch $@

$(COMPILED): $(DEMO_INSTALLED)
	@echo "Compiling the other packages, once, for runs with a real model." >&2
	-@$(COMPILE) .venv/lib
	@touch $@

demo: $(DEMO_INSTALLED)
	$(BIN)/bbtui demo
	@$(MAKE) --silent $(COMPILED)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(MYPY)
	$(BIN)/lint-imports

# mypy uses one core, so the lint runs beside pytest. Its output is held back until pytest has finished.
# The tests make and remove thousands of folders, so those are kept in memory where there is room and TMPDIR is not set.
# Many tests wait on a process or a screen, so it takes four workers to keep two cores busy.
# antropy compiles its functions at each import, and optimising them takes longer than the tests run them.
test: export PYTHONDONTWRITEBYTECODE :=
test: export OPENBLAS_NUM_THREADS := 1
test: export NUMBA_OPT := 0
test: setup
	@log=$$(mktemp); memory=; trap 'rm -rf "$$log" $$memory' EXIT; trap 'exit 130' INT TERM; \
	if [ -z "$$TMPDIR" ] && $(ROOM_IN_MEMORY); then \
		memory=$$(mktemp -d /dev/shm/XXXX) && chmod 1777 $$memory && export TMPDIR=$$memory; \
	fi; \
	$(MAKE) --no-print-directory lint >"$$log" 2>&1 & lint=$$!; \
	$(BIN)/pytest -n 4 --dist loadgroup --no-loadscope-reorder; tests=$$?; \
	wait $$lint; lint=$$?; cat "$$log"; \
	[ $$tests = 0 ] || echo "pytest failed: see its summary, above the lint's output." >&2; \
	[ $$tests = 0 ] && [ $$lint = 0 ]
