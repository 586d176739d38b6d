/* A coroutine's frame and a closure, each with holes, beside a struct of the program's own. */
#ifdef __cpp_impl_coroutine
#include <coroutine>
#include <functional>

struct own {
	char first;
	long middle;
	char last;
};

struct task {
	struct promise_type {
		task get_return_object()
		{
			return { std::coroutine_handle<promise_type>::from_promise(*this) };
		}
		std::suspend_always initial_suspend()
		{
			return {};
		}
		std::suspend_always final_suspend() noexcept
		{
			return {};
		}
		void return_void()
		{
		}
		void unhandled_exception()
		{
		}
	};
	std::coroutine_handle<> handle;
};

task count(char step, own *counter, char limit)
{
	for (char i = 0; i < limit; i++) {
		counter->middle += step + counter->first + counter->last;
		co_await std::suspend_always{};
	}
}

std::function<long()> capture(char first, long middle, char last)
{
	return [first, middle, last] { return first + middle + last; };
}
#endif
