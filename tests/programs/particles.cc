// Classes and containers. The loop in `total_mass` waits for `mass`.
#include <cstdlib>
#include <list>
#include <map>
#include <memory>
#include <vector>

#define KEEP extern "C" __attribute__((noinline, used))

namespace physics
{
struct Particle {
	double position[15];
	long mass;
};

struct Tag {
};

struct Named {
	virtual ~Named() = default;
	virtual Particle *heaviest() = 0;
	long name;
};

struct Placed {
	long x, y;
};

struct World : Tag, Named, Placed {
	static long count;
	std::vector<Particle> particles;
	std::vector<int> charges;
	std::list<Particle> arrivals;
	std::map<long, Particle> by_name;
	std::unique_ptr<Particle> probe;
	Particle *heaviest() override;
};

Particle *World::heaviest()
{
	return probe.get();
}

template <typename Value> struct Boxed {
	char flag;
	Value value;
};
} // namespace physics

using namespace physics;

KEEP unsigned long total_mass(const World &world, const std::vector<unsigned> &order)
{
	unsigned long total = 0;
	for (unsigned i : order)
		total = total * 3 + world.particles[i].mass;
	return total;
}

KEEP long second_base(const World &world)
{
	return world.y;
}

KEEP long virtual_result(Named *named)
{
	return named->heaviest()->mass + 1;
}

KEEP long owned(const World &world)
{
	return world.probe->mass;
}

KEEP long in_template(const Boxed<long> &boxed)
{
	return boxed.value;
}

KEEP long in_list(const std::list<Particle> &particles)
{
	return particles.front().mass;
}

KEEP long in_map(std::map<long, Particle>::const_iterator entry)
{
	return entry->second.mass;
}

KEEP int scalar_element(const World &world, long i)
{
	return world.charges[i];
}

int main(int argc, char **argv)
{
	const unsigned count = 1U << 17;
	World world;
	world.particles.resize(count);
	world.arrivals.emplace_back();
	world.by_name[1].mass = 1;
	world.x = in_map(world.by_name.begin());
	std::vector<unsigned> order(count);
	for (unsigned i = 0; i < count; i++)
		order[i] = i * 40503 % count;
	for (long rounds = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1; rounds > 0; rounds--)
		world.particles[0].mass = static_cast<long>(total_mass(world, order));
	return 0;
}
