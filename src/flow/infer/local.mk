libdtprof_a_SOURCES += \
	src/flow/infer/calls.c src/flow/infer/calls.h \
	src/flow/infer/candidates.c src/flow/infer/candidates.h \
	src/flow/infer/claims.c src/flow/infer/claims.h \
	src/flow/infer/dump.c src/flow/infer/dump.h \
	src/flow/infer/frame_shift.c src/flow/infer/frame_shift.h \
	src/flow/infer/inference.h \
	src/flow/infer/layout.c src/flow/infer/layout.h \
	src/flow/infer/propagate.c src/flow/infer/propagate.h \
	src/flow/infer/statics.c src/flow/infer/statics.h \
	src/flow/infer/uses.c src/flow/infer/uses.h \
	src/flow/infer/variables.c src/flow/infer/variables.h \
	src/flow/infer/weights.h
