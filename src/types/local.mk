libdtprof_a_SOURCES += \
	src/types/containers.c src/types/containers.h \
	src/types/declarator.c src/types/declarator.h \
	src/types/export.c src/types/export.h \
	src/types/function_info.c src/types/function_info.h \
	src/types/globals.h \
	src/types/location.h \
	src/types/provider.h \
	src/types/scalars.c src/types/scalars.h \
	src/types/signature.c src/types/signature.h \
	src/types/source_type.c src/types/source_type.h \
	src/types/triviality.c src/types/triviality.h

check_PROGRAMS += tests/unit/provider
tests_unit_provider_LDADD = $(UNIT_LDADD)
