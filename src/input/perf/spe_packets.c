#include "input/perf/spe_packets.h"

enum header {
	HEADER_PADDING = 0x00,
	HEADER_END = 0x01,
	HEADER_EXTENSION = 0x20, /* with the upper two bits of the next header's index */
	HEADER_EVENTS = 0x42,	 /* in any size */
	HEADER_SOURCE = 0x43,	 /* likewise */
	HEADER_OPERATION = 0x48, /* with two bits of class */
	HEADER_CONTEXT = 0x64,	 /* with two bits for the register */
	HEADER_TIMESTAMP = 0x71,
	HEADER_COUNTER = 0x98, /* with three bits of index */
	HEADER_ADDRESS = 0xb0, /* likewise */

	HEADER_TOTAL_LATENCY = HEADER_COUNTER,
	HEADER_IP = HEADER_ADDRESS,
	HEADER_DATA_ADDRESS = HEADER_ADDRESS + 2,
	HEADER_LOAD_OR_STORE = HEADER_OPERATION + 1,
};

enum { SIZE_SHIFT = 4, SIZE_BITS = 3 << SIZE_SHIFT };

/* The header without its size, class or index. */
static unsigned family_of(unsigned header)
{
	unsigned unsized = header & ~(unsigned)SIZE_BITS;
	if (unsized == HEADER_EVENTS || unsized == HEADER_SOURCE)
		return unsized;
	if (header == HEADER_END || header == HEADER_TIMESTAMP)
		return header;
	return header & 0x80 ? header & ~7U : header & ~3U;
}

/* 0 for a header with no payload, and for one that the architecture does not define. */
static size_t payload_size(uint8_t header)
{
	switch (family_of(header)) {
	case HEADER_EVENTS:
	case HEADER_SOURCE:
	case HEADER_OPERATION:
	case HEADER_CONTEXT:
	case HEADER_TIMESTAMP:
	case HEADER_COUNTER:
	case HEADER_ADDRESS:
		return (size_t)1 << ((header & SIZE_BITS) >> SIZE_SHIFT);
	default:
		return 0;
	}
}

/* The top byte holds a tag or the exception level. Bit 55 tells the kernel's addresses. */
static uint64_t address_in(uint64_t payload)
{
	const uint64_t top_byte = UINT64_C(0xff) << 56;
	return payload >> 55 & 1 ? payload | top_byte : payload & ~top_byte;
}

static enum spe_result end_record(struct spe_decoder *decoder, struct spe_record *record)
{
	const unsigned required = SPE_HAS_IP | SPE_HAS_OPERATION;
	bool is_whole = !decoder->is_broken && (decoder->record.fields & required) == required;
	*record = decoder->record;
	*decoder = (struct spe_decoder){ 0 };
	return is_whole ? SPE_WHOLE_RECORD : SPE_BROKEN_RECORD;
}

/* An instruction's address after another one, or after damage, starts a new record. */
static enum spe_result take_ip(struct spe_decoder *decoder, uint64_t payload)
{
	bool starts_over = decoder->is_broken || decoder->record.fields & SPE_HAS_IP;
	if (starts_over)
		*decoder = (struct spe_decoder){ 0 };
	decoder->record.ip = address_in(payload);
	decoder->record.fields |= SPE_HAS_IP;
	return starts_over ? SPE_BROKEN_RECORD : SPE_NEEDS_BYTES;
}

static enum spe_result take_packet(struct spe_decoder *decoder, uint8_t header, uint64_t payload,
				   struct spe_record *finished)
{
	struct spe_record *record = &decoder->record;
	switch (family_of(header)) {
	case HEADER_TIMESTAMP:
		record->timestamp = payload;
		record->fields |= SPE_HAS_TIMESTAMP;
		return end_record(decoder, finished);
	case HEADER_END:
		return end_record(decoder, finished);
	case HEADER_ADDRESS:
		if (header == HEADER_IP)
			return take_ip(decoder, payload);
		if (header == HEADER_DATA_ADDRESS)
			record->data_address = address_in(payload);
		break;
	case HEADER_COUNTER:
		if (header == HEADER_TOTAL_LATENCY)
			record->latency = (uint16_t)payload;
		break;
	case HEADER_OPERATION:
		if (header == HEADER_LOAD_OR_STORE)
			record->operation = payload & 1 ? SPE_STORE : SPE_LOAD;
		decoder->is_broken |= (record->fields & SPE_HAS_OPERATION) != 0;
		record->fields |= SPE_HAS_OPERATION;
		break;
	case HEADER_EVENTS:
		record->events = payload;
		break;
	case HEADER_SOURCE:
		record->source = payload;
		record->fields |= SPE_HAS_SOURCE;
		break;
	case HEADER_CONTEXT:
		record->context = (uint32_t)payload;
		record->fields |= SPE_HAS_CONTEXT;
		break;
	default:
		decoder->is_broken |= header != HEADER_PADDING;
	}
	return SPE_NEEDS_BYTES;
}

enum spe_result spe_decode(struct spe_decoder *decoder, struct byte_window *bytes,
			   struct spe_record *record)
{
	enum spe_result result = SPE_NEEDS_BYTES;
	const uint8_t *packet = decoder->packet;
	while (result == SPE_NEEDS_BYTES && window_size(bytes)) {
		decoder->packet[decoder->held++] = *bytes->at++;
		size_t header_size = family_of(packet[0]) == HEADER_EXTENSION ? 2 : 1;
		if (decoder->held < header_size)
			continue;
		uint8_t header = packet[header_size - 1];
		size_t size = header_size + payload_size(header);
		while (decoder->held < size && window_size(bytes))
			decoder->packet[decoder->held++] = *bytes->at++;
		if (decoder->held < size)
			break;
		decoder->held = 0;
		uint64_t payload = 0;
		while (size > header_size)
			payload = payload << 8 | packet[--size];
		/* An address or counter with an index of 8 or more is of no use here. */
		if (header_size == 1 || packet[0] == HEADER_EXTENSION)
			result = take_packet(decoder, header, payload, record);
	}
	return result;
}
