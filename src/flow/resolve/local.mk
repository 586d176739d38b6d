libdtprof_a_SOURCES += \
	src/flow/resolve/assumption.c src/flow/resolve/assumption.h \
	src/flow/resolve/bit_fields.c src/flow/resolve/bit_fields.h \
	src/flow/resolve/causes.c src/flow/resolve/causes.h \
	src/flow/resolve/contents.c src/flow/resolve/contents.h \
	src/flow/resolve/explain.c src/flow/resolve/explain.h \
	src/flow/resolve/fitting.c src/flow/resolve/fitting.h \
	src/flow/resolve/footprint.c src/flow/resolve/footprint.h \
	src/flow/resolve/guess.c src/flow/resolve/guess.h \
	src/flow/resolve/headers.c src/flow/resolve/headers.h \
	src/flow/resolve/locate.c src/flow/resolve/locate.h \
	src/flow/resolve/match.c src/flow/resolve/match.h \
	src/flow/resolve/member_path.c src/flow/resolve/member_path.h \
	src/flow/resolve/namesakes.c src/flow/resolve/namesakes.h \
	src/flow/resolve/naming.c src/flow/resolve/naming.h \
	src/flow/resolve/probe.c src/flow/resolve/probe.h \
	src/flow/resolve/resolution.h \
	src/flow/resolve/resolve.c src/flow/resolve/resolve.h \
	src/flow/resolve/survey.c src/flow/resolve/survey.h \
	src/flow/resolve/vicinity.c src/flow/resolve/vicinity.h \
	src/flow/resolve/unions.c src/flow/resolve/unions.h \
	src/flow/resolve/variants.c src/flow/resolve/variants.h \
	src/flow/resolve/words.c src/flow/resolve/words.h
