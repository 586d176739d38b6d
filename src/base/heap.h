/* Tunes malloc. Page faults would otherwise take a third of a warm run. */
#pragma once

/* Call once, at the start. */
void heap_tune(void);
/* Call at the start of each further thread, since malloc gives it a heap of its own. */
void heap_tune_thread(void);
