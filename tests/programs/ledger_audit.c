/* See ledger.c. */
struct audit {
	long opened, checked;
};

struct audit *audit_open(void);

static struct audit audit;
struct audit *volatile latest = &audit;

__attribute__((noinline)) struct audit *audit_open(void)
{
	latest->opened++;
	return latest;
}
