#include "profile/create.h"

#include "base/memory.h"
#include "profile/join.h"

struct error *profile_create(const struct profile_options *options, struct profile **profile)
{
	struct profile_options used = *options;
	profile_options_complete(&used);
	AUTO_FREE struct recording *recording = ALLOCATE(struct recording, 1);
	TRY(recording_read(recording, &used.recording));

	AUTO_FREE struct analyses *analyses = ALLOCATE(struct analyses, 1);
	analyses->serves_one_join = true;
	struct error *error = profile_join(&used, recording, analyses, profile);
	if (error) {
		analyses_deinit(analyses);
		recording_deinit(recording);
		return error;
	}
	(*profile)->recording = TAKE(recording);
	(*profile)->analyses = TAKE(analyses);
	(*profile)->owns_sources = true;
	return NULL;
}
