libdtprof_a_SOURCES += \
	src/types/containers.h \
	src/types/export.h \
	src/types/function_info.h \
	src/types/globals.h \
	src/types/makeup.h \
	src/types/provider.h \
	src/types/signature.h \
	src/types/source_type.h
