libdtprof_a_SOURCES += \
	src/flow/abi.h src/flow/abi_aapcs64.c src/flow/abi_system_v.c \
	src/flow/arms.c src/flow/arms.h \
	src/flow/bits.c src/flow/bits.h \
	src/flow/candidates.c src/flow/candidates.h \
	src/flow/causes.c src/flow/causes.h \
	src/flow/claims.c src/flow/claims.h \
	src/flow/code.c src/flow/code.h \
	src/flow/contents.c src/flow/contents.h \
	src/flow/convention.c src/flow/convention.h \
	src/flow/demand.c src/flow/demand.h \
	src/flow/executor.c src/flow/executor.h \
	src/flow/explain.c src/flow/explain.h \
	src/flow/fitting.c src/flow/fitting.h \
	src/flow/flow.c src/flow/flow.h \
	src/flow/footprint.c src/flow/footprint.h \
	src/flow/graph.c src/flow/graph.h \
	src/flow/graph_order.c src/flow/graph_order.h \
	src/flow/guess.c src/flow/guess.h \
	src/flow/history.c src/flow/history.h \
	src/flow/invariants.c src/flow/invariants.h \
	src/flow/jump_tables.c src/flow/jump_tables.h \
	src/flow/linkage.c src/flow/linkage.h \
	src/flow/listing.c src/flow/listing.h \
	src/flow/meet.c src/flow/meet.h \
	src/flow/naming.c src/flow/naming.h \
	src/flow/numbering.c src/flow/numbering.h \
	src/flow/packets.c src/flow/packets.h \
	src/flow/place.c src/flow/place.h \
	src/flow/procedure.h \
	src/flow/progression.c src/flow/progression.h \
	src/flow/propagate.c src/flow/propagate.h \
	src/flow/resolve.c src/flow/resolve.h \
	src/flow/shortlist.c src/flow/shortlist.h \
	src/flow/slots.c src/flow/slots.h \
	src/flow/statics.c src/flow/statics.h \
	src/flow/supposition.c src/flow/supposition.h \
	src/flow/touch.c src/flow/touch.h \
	src/flow/transfer.c src/flow/transfer.h \
	src/flow/uses.c src/flow/uses.h \
	src/flow/values.c src/flow/values.h \
	src/flow/variables.c src/flow/variables.h \
	src/flow/variants.c src/flow/variants.h

COMMAND_TESTS += tests/commands/conventions.py tests/commands/flow.py
EXTRA_DIST += tests/programs/bit_fields.c tests/programs/particles.cc tests/programs/particles.rs \
	tests/programs/kernel.c tests/programs/pointers.c tests/programs/variants.rs

check_PROGRAMS += tests/unit/claims
tests_unit_claims_LDADD = $(UNIT_LDADD)
