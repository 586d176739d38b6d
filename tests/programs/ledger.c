/* With ledger_audit.c: a program of two units. Only that one defines struct audit. */
struct audit;

struct ledger {
#ifdef REORDERED
	long debit, credit;
#else
	long credit, debit;
#endif
	struct audit *audit;
};

long read_debit(const struct ledger *ledger);
long peek_audit(const struct ledger *ledger);
void post(struct ledger *ledger, long amount);
struct audit *audit_open(void);

static inline __attribute__((always_inline)) void add_credit(struct ledger *ledger, long amount)
{
	ledger->credit += amount;
}

__attribute__((noinline, used)) long read_debit(const struct ledger *ledger)
{
	return ledger->debit;
}

__attribute__((noinline, used)) long peek_audit(const struct ledger *ledger)
{
	return ((const long *)ledger->audit)[1];
}

__attribute__((noinline, used)) void post(struct ledger *ledger, long amount)
{
	add_credit(ledger, amount);
}

struct ledger books;
struct ledger *volatile current = &books;

int main(int argc, char **argv)
{
	(void)argv;
	current->audit = audit_open();
	post(current, argc);
	return (int)(read_debit(current) + peek_audit(current));
}
