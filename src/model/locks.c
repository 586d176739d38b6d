#include "model/locks.h"

#include <string.h>

bool record_is_lock(const struct type_table *table, type_id record)
{
	static const char *const names[] = { "pthread_mutex_t",
					     "pthread_rwlock_t",
					     "mtx_t",
					     "struct spinlock",
					     "struct raw_spinlock",
					     "struct qspinlock",
					     "struct qrwlock",
					     "rwlock_t",
					     "struct mutex",
					     "struct rw_semaphore",
					     "std::mutex",
					     "std::recursive_mutex",
					     "std::shared_mutex",
					     "std::timed_mutex",
					     "sync.Mutex",
					     "sync.RWMutex",
					     "internal/sync.Mutex",
					     "runtime.mutex" };
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (strcmp(type_table_name(table, record), names[i]) == 0)
			return true;
	return false;
}
