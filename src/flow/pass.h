/* The passes whose results can be printed, in order. */
#pragma once

enum flow_pass {
	FLOW_NO_PASS,
	FLOW_CODE,
	FLOW_CFG,
	FLOW_SSA,
	FLOW_ARGUMENTS,
	FLOW_CLAIMS,
	FLOW_RESOLVE, /* the evidence for one access, where the others print the whole function */
};
