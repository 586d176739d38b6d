#include "cli/table_options.h"

#define SETTING(how, field) STORE(how, struct table_settings, field)

const struct option_group table_option_group = {
	"View",
	(const struct option_spec[]){
		{ 's', "sort", "KEYS",
		  "a table by these keys (default: type): type typeoff typecln var sym symoff "
		  "srcline ownline caller dso comm pid tid cpu cgroup op mem snoop tlb",
		  SETTING(COMMA_LIST, keys) },
		{ 'H', "hierarchy", NULL, "make the table a tree, with one level a key",
		  SETTING(FLAG, is_hierarchy) },
		{ 'n', "show-nr-samples", NULL, "add the number of samples",
		  SETTING(FLAG, shows_samples) },
		{ 0 },
	},
};

struct error *table_settings_keys(const struct table_settings *settings, struct key_list *keys)
{
	const char *default_keys = settings->is_hierarchy ? "type,typeoff" : "type";
	return key_list_parse(settings->keys ?: default_keys, keys);
}
