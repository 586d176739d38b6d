/* As an object file this is a kernel module, with relocations in its code and in its DWARF. */
struct device {
	long opened, errors;
};

struct clock {
	long ticks, drift;
};

extern struct clock system_clock;
struct device first_device;

__attribute__((section(".modinfo"))) const char module_name[] = "name=tiny_disk";

long read_errors(const struct device *device);
long read_opened(void);
long read_drift(void);

long read_errors(const struct device *device)
{
	return device->errors;
}

long read_opened(void)
{
	return first_device.opened;
}

__attribute__((section(".text.unlikely"))) long read_drift(void)
{
	return system_clock.drift;
}
