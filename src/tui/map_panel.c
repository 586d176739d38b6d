#include "tui/map_panel.h"

#include <inttypes.h>

#include "render/report/byte_map.h"

/* What is beside the cells: "line 12 " and " 100.0%". */
enum { LABEL_WIDTH = 9, SHARE_WIDTH = 7, MAX_CELLS = 256 };

static const char *glyph_of(const struct canvas *canvas, struct byte_heat heat)
{
	if (heat.kind == BYTE_HOLE)
		return "_";
	if (heat.kind == BYTE_COLD)
		return canvas_glyph(canvas, "·", ".");
	switch (style_of_percent(heat.percent)) {
	case STYLE_HOT:
		return canvas_glyph(canvas, "▇", "#");
	case STYLE_WARM:
		return canvas_glyph(canvas, "▄", "+");
	default:
		return canvas_glyph(canvas, "▂", "-");
	}
}

static enum style style_of(struct byte_heat heat)
{
	return heat.kind == BYTE_HIT	? style_of_percent(heat.percent)
	       : heat.kind == BYTE_HOLE ? STYLE_NOTICE
					: STYLE_FAINT;
}

struct map_panel {
	const struct viewer *viewer;
	const struct profile_type *type;
	const struct sheet_row *selected;
	uint64_t line_size, cell_size;
};

static void draw_cell(const struct map_panel *panel, struct stroke *stroke, uint64_t offset)
{
	struct byte_heat heat = { 0 };
	uint64_t end = offset + MIN(panel->cell_size, panel->type->size - offset);
	for (uint64_t byte = offset; byte < end; byte++)
		heat = byte_heat_max(heat,
				     byte_map_at(panel->type, panel->viewer->view.event, byte));
	const struct sheet_row *row = panel->selected;
	bool is_selected = end > row->offset && offset < row->offset + row->size;
	stroke->attributes = canvas_style(stroke->canvas, style_of(heat));
	/* A block in reverse would look like its opposite, so the selected bytes are lettered. */
	if (is_selected)
		stroke->attributes = (stroke->attributes & ~A_DIM) | A_REVERSE;
	stroke_write(stroke, is_selected ? "^" : glyph_of(stroke->canvas, heat));
}

static void draw_line(const struct map_panel *panel, uint64_t line, int y)
{
	uint64_t start = line * panel->line_size;
	uint64_t size = MIN(panel->line_size, panel->type->size - start);
	struct stroke stroke = canvas_line(&panel->viewer->canvas, y, A_NORMAL);
	AUTO_TEXT text = { 0 };
	text_append_format(&text, "line %-3" PRIu64 " ", line);
	stroke_write(&stroke, text_string(&text));
	int end = stroke.x + (int)((panel->line_size - 1) / panel->cell_size + 1);
	for (uint64_t offset = 0; offset < size; offset += panel->cell_size)
		draw_cell(panel, &stroke, start + offset);

	stroke.attributes = A_NORMAL;
	stroke_fill(&stroke, end);
	text_truncate(&text, 0);
	text_append_format(&text, "%6.1f%%",
			   byte_map_share(panel->type, panel->viewer->view.event, start, size));
	stroke_write(&stroke, text_string(&text));
}

int map_panel_draw(const struct viewer *viewer, const struct profile_type *type,
		   const struct sheet_row *selected, int end, int room)
{
	struct map_panel panel = { viewer, type, selected,
				   viewer->profile->recording->cache_line_size, 1 };
	int cells = MIN(COLS - LABEL_WIDTH - SHARE_WIDTH, MAX_CELLS);
	if (cells < 1 || !type->size)
		return 0;
	while (panel.line_size > panel.cell_size * (uint64_t)cells)
		panel.cell_size *= 2;

	uint64_t total = (type->size - 1) / panel.line_size + 1;
	uint64_t shown = MIN(total, (uint64_t)MAX(room * 2 / 3, 1));
	uint64_t middle = selected->offset / panel.line_size;
	uint64_t first = MIN(middle - MIN(middle, (shown - 1) / 2), total - shown);
	for (uint64_t i = 0; i < shown; i++)
		draw_line(&panel, first + i, end - (int)(shown - i));
	return (int)shown;
}
