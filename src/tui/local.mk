libdtprof_a_SOURCES += \
	src/tui/bindings.c src/tui/bindings.h \
	src/tui/canvas.c src/tui/canvas.h \
	src/tui/code_page.c \
	src/tui/folds.c src/tui/folds.h \
	src/tui/follow.c src/tui/follow.h \
	src/tui/history_page.c \
	src/tui/keyboard.c src/tui/keyboard.h \
	src/tui/map_panel.c src/tui/map_panel.h \
	src/tui/members_page.c \
	src/tui/page.c src/tui/page.h \
	src/tui/pages.h \
	src/tui/screen.c src/tui/screen.h \
	src/tui/search.c src/tui/search.h \
	src/tui/sites_page.c \
	src/tui/start.h \
	src/tui/state.c src/tui/state.h \
	src/tui/table_page.c \
	src/tui/terminal.c src/tui/terminal.h \
	src/tui/text_pages.c \
	src/tui/viewer.c src/tui/viewer.h

COMMAND_TESTS += tests/commands/annotate.py tests/commands/annotate_cycles.py \
	tests/commands/viewer.py tests/commands/viewer_keys.py tests/commands/viewer_random.py \
	tests/commands/viewer_terminal.py tests/commands/owner_views.py
EXTRA_DIST += tests/commands/screen.py tests/commands/walk.py tests/programs/walk.c \
	tests/programs/owner_views.c
dist_man_MANS += man/dtprof-annotate.1 man/dtprof-viewer.1
