libdtprof_a_SOURCES += \
	src/render/byte_map.c src/render/byte_map.h \
	src/render/code_csv.c src/render/code_json.c src/render/code_report.c src/render/code_report.h \
	src/render/code_line.c src/render/code_line.h \
	src/render/code_text.c src/render/code_text.h src/render/code_view.c src/render/code_view.h \
	src/render/cold_run.c src/render/cold_run.h \
	src/render/csv.c src/render/csv.h \
	src/render/declaration.c src/render/declaration.h \
	src/render/diff_data.c src/render/diff_report.h src/render/diff_text.c \
	src/render/export.h src/render/html.c src/render/html.h src/render/html_heat_map.c \
	src/render/pprof.c \
	src/render/figures.c src/render/figures.h \
	src/render/format.c src/render/format.h \
	src/render/json.c src/render/json.h \
	src/render/output_file.c src/render/output_file.h \
	src/render/overview.c \
	src/render/own_hits.c src/render/own_hits.h \
	src/render/report.h src/render/report_csv.c src/render/report_json.c src/render/report_text.c \
	src/render/resolution.c src/render/resolution.h \
	src/render/sheet.c src/render/sheet.h \
	src/render/site_view.c src/render/site_view.h \
	src/render/summary.c src/render/summary.h \
	src/render/type_stat.c src/render/type_stat.h \
	src/render/view.h src/render/table_view.c src/render/type_view.c
