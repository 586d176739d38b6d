libdtprof_a_SOURCES += \
	src/render/csv.c src/render/csv.h \
	src/render/declaration.c src/render/declaration.h \
	src/render/figures.c src/render/figures.h \
	src/render/format.c src/render/format.h \
	src/render/json.c src/render/json.h \
	src/render/paragraph.c src/render/paragraph.h \
	src/render/resolution.c src/render/resolution.h \
	src/render/sheet.c src/render/sheet.h \
	src/render/summary.c src/render/summary.h \
	src/render/view.h

libdtprof_a_SOURCES += \
	src/render/code/csv.c \
	src/render/code/json.c \
	src/render/code/line.c src/render/code/line.h \
	src/render/code/options.h \
	src/render/code/report.c src/render/code/report.h \
	src/render/code/text.c src/render/code/text.h \
	src/render/code/view.c src/render/code/view.h

libdtprof_a_SOURCES += \
	src/render/report/byte_map.c src/render/report/byte_map.h \
	src/render/report/cold_run.c src/render/report/cold_run.h \
	src/render/report/contents.h \
	src/render/report/csv.c \
	src/render/report/export.h \
	src/render/report/history_view.c src/render/report/history_view.h \
	src/render/report/html.c src/render/report/html.h \
	src/render/report/html_heat_map.c src/render/report/html_heat_map.h \
	src/render/report/html_history.c src/render/report/html_history.h \
	src/render/report/html_page.c \
	src/render/report/json.c \
	src/render/report/overview.c \
	src/render/report/own_hits.c src/render/report/own_hits.h \
	src/render/report/pprof.c \
	src/render/report/site_view.c src/render/report/site_view.h \
	src/render/report/table_view.c \
	src/render/report/text.c \
	src/render/report/type_stat.c src/render/report/type_stat.h \
	src/render/report/type_view.c \
	src/render/report/views.h

libdtprof_a_SOURCES += \
	src/render/layout/data.c \
	src/render/layout/hints.c src/render/layout/hints.h \
	src/render/layout/view.c src/render/layout/view.h \
	src/render/layout/words.c src/render/layout/words.h

libdtprof_a_SOURCES += \
	src/render/sharing/data.c \
	src/render/sharing/view.c src/render/sharing/view.h \
	src/render/sharing/words.c src/render/sharing/words.h

libdtprof_a_SOURCES += \
	src/render/diff/data.c \
	src/render/diff/report.h \
	src/render/diff/text.c
