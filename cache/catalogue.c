#include "cache/catalogue.h"

void catalogue_deinit(struct catalogue *catalogue)
{
	vector_deinit(&catalogue->dependencies);
	vector_deinit(&catalogue->listings);
}

static void get_listings(listing_vector *listings, struct byte_reader *bytes)
{
	uint64_t end = 0;
	for (uint32_t count = get_count(bytes); count && !bytes->has_failed; count--) {
		struct listing listing = { .start = end + get_number(bytes) };
		listing.size = get_number(bytes);
		listing.records[CACHE_FACTS] = get_word(bytes);
		listing.records[CACHE_LINES] = get_word(bytes);
		if (listing.start < end || listing.start + listing.size <= listing.start)
			get_failure(bytes);
		end = listing.start + listing.size;
		vector_push(listings, listing);
	}
}

bool catalogue_get(struct catalogue *catalogue, struct byte_reader bytes)
{
	struct cache_summary *summary = &catalogue->summary;
	summary->path = get_text(&bytes);
	summary->debug_problem = get_text(&bytes);
	summary->has_debug_information = get_below(&bytes, 2);
	summary->has_only_btf = get_below(&bytes, 2);
	summary->anchor = get_text(&bytes);
	summary->anchor_address = get_number(&bytes);
	for (uint32_t count = get_count(&bytes); count && !bytes.has_failed; count--) {
		const char *path = get_text(&bytes);
		vector_push(&catalogue->dependencies,
			    (struct dependency){ path, get_number(&bytes) });
	}
	summary->dependencies = catalogue->dependencies.items;
	summary->dependency_count = catalogue->dependencies.count;
	get_listings(&catalogue->listings, &bytes);
	return !bytes.has_failed;
}

void catalogue_put(byte_vector *bytes, const struct cache_summary *summary,
		   const listing_vector *listings)
{
	put_text(bytes, summary->path);
	put_text(bytes, summary->debug_problem);
	put_number(bytes, summary->has_debug_information);
	put_number(bytes, summary->has_only_btf);
	put_text(bytes, summary->anchor);
	put_number(bytes, summary->anchor_address);
	put_number(bytes, summary->dependency_count);
	for (size_t i = 0; i < summary->dependency_count; i++) {
		put_text(bytes, summary->dependencies[i].path);
		put_number(bytes, summary->dependencies[i].stamp);
	}
	put_number(bytes, listings->count);
	uint64_t end = 0;
	vector_for_each(listing, listings) {
		put_number(bytes, listing->start - end);
		put_number(bytes, listing->size);
		put_number(bytes, listing->records[CACHE_FACTS]);
		put_number(bytes, listing->records[CACHE_LINES]);
		end = listing->start + listing->size;
	}
}

const struct listing *catalogue_find(const struct catalogue *catalogue, uint64_t address)
{
	size_t count = sorted_count_up_to(catalogue->listings.items, catalogue->listings.count,
					  sizeof(struct listing), address);
	const struct listing *listing = count ? &catalogue->listings.items[count - 1] : NULL;
	return listing && address - listing->start < listing->size ? listing : NULL;
}

bool catalogue_is_current(const struct catalogue *catalogue)
{
	vector_for_each(dependency, &catalogue->dependencies)
		if (file_stamp(dependency->path) != dependency->stamp)
			return false;
	return true;
}

bool cache_summaries_share_sources(const struct cache_summary *left,
				   const struct cache_summary *right)
{
	if (left->dependency_count != right->dependency_count ||
	    left->has_debug_information != right->has_debug_information)
		return false;
	for (size_t i = 0; i < left->dependency_count; i++)
		if (left->dependencies[i].stamp != right->dependencies[i].stamp ||
		    strcmp(left->dependencies[i].path, right->dependencies[i].path) != 0)
			return false;
	return true;
}
