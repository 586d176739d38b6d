/* Uses each of the standard library's common types, in a function of its own. */
#include <atomic>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

struct Product {
	long price;
	long stock;
};

template <class T, int N = 4, class Tag = void> struct Ring {
	T slots[N];
	long head;
};

struct Shop {
	std::map<int, Product> map;
	std::set<long> set;
	std::unordered_map<std::string, Product> products;
	std::unordered_set<int> ids;
	std::list<Product> list;
	std::deque<Product> deque;
	std::vector<std::string> vector;
	std::string string;
	std::shared_ptr<Product> shared;
	std::unique_ptr<Product> unique;
	std::optional<Product> optional;
	std::variant<int, Product> variant;
	std::function<long(long)> function;
	std::tuple<int, long, Product> tuple;
	std::atomic<long> atomic;
	Ring<long> ring;
	Ring<long, 8> wide;
};

#define APART __attribute__((noinline))

APART long in_map(Shop &s, int k)
{
	return s.map.find(k)->second.price; /* own line */
}

APART long in_set(Shop &s, long k)
{
	return long(s.set.count(k));
}

APART long in_products(Shop &s, const std::string &k)
{
	return s.products.find(k)->second.price;
}

APART long in_ids(Shop &s, int k)
{
	return long(s.ids.count(k));
}

APART long in_list(Shop &s)
{
	long n = 0;
	for (auto &p : s.list)
		n += p.price;
	return n;
}

APART long in_deque(Shop &s, size_t k)
{
	return s.deque[k].price;
}

APART long in_vector(Shop &s, size_t k)
{
	return long(s.vector[k].size());
}

APART long in_string(Shop &s, size_t k)
{
	return s.string[k];
}

APART std::shared_ptr<Product> in_shared(Shop &s)
{
	return s.shared;
}

APART long in_unique(Shop &s)
{
	return s.unique->price;
}

APART long in_optional(Shop &s)
{
	return s.optional ? s.optional->stock : 0;
}

APART long in_variant(Shop &s)
{
	return s.variant.index() ? std::get<1>(s.variant).stock : 0;
}

APART long in_function(Shop &s, long k)
{
	return s.function(k);
}

APART long in_tuple(Shop &s)
{
	return std::get<1>(s.tuple) + std::get<2>(s.tuple).stock;
}

APART long in_atomic(Shop &s)
{
	return s.atomic++;
}

APART long in_rings(Ring<long> &a, Ring<long, 8> &b)
{
	return a.head + b.head;
}

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should fail the test
int main()
{
	auto shop = std::make_unique<Shop>();
	Shop &s = *shop;
	for (int i = 0; i < 50; i++) {
		s.map[i].price = i;
		s.set.insert(i);
		s.products[std::to_string(i)].price = i;
		s.ids.insert(i);
		s.list.push_back({});
		s.deque.push_back({});
		s.vector.push_back("x");
		s.string += 'x';
	}
	s.shared = std::make_shared<Product>();
	s.unique = std::make_unique<Product>();
	s.optional = Product{};
	s.variant = Product{};
	s.function = [&](long k) { return k + s.ring.head; };
	long n = 0;
	for (int j = 0; j < 200; j++) {
		int i = j % 50;
		n += in_map(s, i) + in_set(s, i) + in_products(s, std::to_string(i)) +
		     in_ids(s, i) + in_list(s) + in_deque(s, size_t(i)) + in_vector(s, size_t(i)) +
		     in_string(s, size_t(i)) + in_shared(s)->price + in_unique(s) + in_optional(s) +
		     in_variant(s) + in_function(s, i) + in_tuple(s) + in_atomic(s) +
		     in_rings(s.ring, s.wide);
	}
	return !n;
}
