/* The two files as the model sees them, laid out for searching. */
#ifndef TOOL_PATCH_TEXTS_H
#define TOOL_PATCH_TEXTS_H

#include "io/buffer.h"
#include "patch/model.h"

enum { TEXT_SLACK = 2 * KB_PATCH_REACH }; /* bytes that may be read beyond either end */

struct address_map {
    uint32_t base; /* the address of the old file's first byte */
    uint32_t count;
    struct kb_patch_stretch *stretches; /* the last has a delta of 0 */
};

/* `moved` and `kept` each hold a forecast from the old file. In `moved` the new file follows. */
struct texts {
    struct bytes old_file, new_file; /* copies with slack */
    uint32_t old_size, new_size;
    enum kb_machine_number machine;
    uint8_t *moved, *kept;
    const uint8_t *wanted; /* the new file's part of `moved` */
};

struct texts texts_of(struct bytes old_file, struct bytes new_file, enum kb_machine_number machine);

/* Blanks every call, so that code can be matched before it is known where its targets went. */
void texts_blank_calls(struct texts *texts);

/* Makes the decoder's own forecasts under this map. */
void texts_forecast(struct texts *texts, const struct address_map *map);

/* Steps through a file's sites from `site->at` = -2. Offsets count from the start of the file. */
bool next_site(enum kb_machine_number machine, struct bytes file, struct kb_site *site,
               enum kb_search search);

/* The instruction set whose calls the file is full of, if there is one. */
enum kb_machine_number machine_of(struct bytes file);

static inline uint32_t index_of_source(const struct texts *texts, uint32_t source)
{
    return source >= KB_SOURCE_NEW ? texts->old_size + (source - KB_SOURCE_NEW) : source;
}

static inline uint32_t source_of_index(const struct texts *texts, uint32_t index)
{
    return index >= texts->old_size ? KB_SOURCE_NEW + (index - texts->old_size) : index;
}

static inline bool source_exists(const struct texts *texts, uint32_t source, uint32_t position)
{
    return source < texts->old_size || source - KB_SOURCE_NEW < position;
}

static inline const uint8_t *kept_at(const struct texts *texts, uint32_t index)
{
    return (index < texts->old_size ? texts->kept : texts->moved) + index;
}

static inline bool is_hit(const struct texts *texts, uint32_t position, uint32_t shift)
{
    if (!source_exists(texts, position + shift, position))
        return false;
    uint32_t index = index_of_source(texts, position + shift);
    return texts->wanted[position] == texts->moved[index] ||
           texts->wanted[position] == *kept_at(texts, index);
}

/* How many hits follow each other from `position`, before `end`. */
uint32_t hits_from(const struct texts *texts, uint32_t position, uint32_t end, uint32_t shift);

#endif
