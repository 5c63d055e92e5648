"""What `bbtui` needs of the engine beyond the public API, by job. These names may change in any release.

`bbtui` imports no other engine module but `bbcore.transcript`, so moving one changes a line here and no screen.
"""
