// C++'s atomics, whose accesses are inlined from system headers.
#include <atomic>

struct Counters {
	std::atomic<long> received, sent;
};

std::atomic<long> generation;

static inline void count(std::atomic<long> &counter)
{
	counter++;
}

extern "C" void receive(Counters *counters)
{
	counters->received++;
}

extern "C" void send(Counters *counters)
{
	count(counters->sent);
}

extern "C" void advance()
{
	generation++;
}
