#include "sweeper/shortcuts.h"

/* A stretch has at least LENGTH_MIN instructions, and grows with the run so that there are few. It
 * starts at an address that makes up at most one in RARITY of the run, since looking costs time. */
enum { LENGTH_MIN = 600, GROWTH = 12, RARITY = 4000, RARE_ANYWAY = 16 };

/* The bytes of a word that `mask` covers. */
struct word {
    uint32_t offset, mask, value;
};

struct stretch {
    struct cpu start;
    struct buffer reads, writes; /* of struct word */
    uint64_t instructions;
};

struct shortcuts {
    struct target *target;
    struct buffer stretches;
    struct cpu end;
    enum ending ending;

    /* While recording. For each word of memory: its place in the two lists, from 1. */
    uint32_t *read_at, *written_at;
    uint64_t instructions;
    uint32_t previous_address;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here */
#define EACH_IN(type, item, buffer)                                                                \
    for (type *item = (type *)(void *)(buffer).data;                                               \
         (const uint8_t *)item != (buffer).data + (buffer).size; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

static uint32_t *cell_of(const struct chip *chip, const struct word *word)
{
    return (uint32_t *)(void *)(chip->memory + word->offset);
}

static struct stretch *last_stretch(const struct shortcuts *shortcuts)
{
    return (struct stretch *)(void *)(shortcuts->stretches.data + shortcuts->stretches.size) - 1;
}

struct shortcuts *shortcuts_begin(struct target *target)
{
    struct shortcuts *shortcuts = allocate(sizeof *shortcuts);

    shortcuts->target = target;
    shortcuts->read_at = allocate(target->size);
    shortcuts->written_at = allocate(target->size);
    return shortcuts;
}

static void close_stretch(struct shortcuts *shortcuts, const struct chip *chip)
{
    EACH_IN (struct word, word, last_stretch(shortcuts)->reads)
        shortcuts->read_at[word->offset / 4] = 0;
    EACH_IN (struct word, word, last_stretch(shortcuts)->writes) {
        shortcuts->written_at[word->offset / 4] = 0;
        word->value = *cell_of(chip, word) & word->mask;
    }
}

static bool is_rare(const struct shortcuts *shortcuts, uint32_t executions)
{
    return executions <= RARE_ANYWAY + shortcuts->instructions / RARITY;
}

void shortcuts_note_instruction(struct shortcuts *shortcuts, const struct chip *chip,
                                uint32_t address, uint32_t executions, bool is_new)
{
    /* Only the target of a jump is sure to begin a block. */
    bool jumped = address - shortcuts->previous_address > 4 && !chip->it_state;
    bool is_first = !shortcuts->instructions++;

    shortcuts->previous_address = address;
    if (is_first || (jumped && is_rare(shortcuts, executions) &&
                     last_stretch(shortcuts)->instructions >=
                         (is_new ? LENGTH_MIN : LENGTH_MIN + shortcuts->instructions / GROWTH))) {
        if (!is_first)
            close_stretch(shortcuts, chip);
        buffer_fill(&shortcuts->stretches, 0, sizeof(struct stretch));
        last_stretch(shortcuts)->start = chip_before(chip, address);
    }
    last_stretch(shortcuts)->instructions++;
}

static struct word *word_in(struct buffer *list, uint32_t *places, uint32_t offset)
{
    if (!places[offset / 4]) {
        const struct word word = {.offset = offset & ~3U};
        buffer_append(list, (struct bytes){(const uint8_t *)&word, sizeof word});
        places[offset / 4] = (uint32_t)(list->size / sizeof word);
    }
    return (struct word *)(void *)list->data + places[offset / 4] - 1;
}

void shortcuts_note_access(struct shortcuts *shortcuts, const struct chip *chip, uint32_t offset,
                           uint32_t size, bool is_write)
{
    struct stretch *stretch = last_stretch(shortcuts);

    if (offset < shortcuts->target->regions[0].size) /* the code never changes */
        return;
    for (uint32_t at = offset; at < offset + size; at++) {
        uint32_t mask = UINT32_C(0xff) << at % 4 * 8;
        if (is_write) {
            word_in(&stretch->writes, shortcuts->written_at, at)->mask |= mask;
        } else if (!shortcuts->written_at[at / 4] ||
                   !(word_in(&stretch->writes, shortcuts->written_at, at)->mask & mask)) {
            struct word *word = word_in(&stretch->reads, shortcuts->read_at, at);
            word->mask |= mask;
            word->value |= (uint32_t)chip->memory[at] << at % 4 * 8;
        }
    }
}

void shortcuts_end(struct shortcuts *shortcuts, const struct chip *chip, const uint32_t *executions)
{
    close_stretch(shortcuts, chip);
    shortcuts->end = chip->cpu;
    shortcuts->ending = chip->ending;
    EACH_IN (const struct stretch, stretch, shortcuts->stretches)
        if (is_rare(shortcuts, executions[target_offset(chip->target, stretch->start.pc, 2) / 2]))
            target_mark(shortcuts->target, stretch->start.pc, MARK_SHORTCUT);
}

static bool reads_the_same(const struct stretch *stretch, const struct chip *chip)
{
    EACH_IN (const struct word, word, stretch->reads)
        if ((*cell_of(chip, word) & word->mask) != word->value)
            return false;
    return true;
}

const struct stretch *shortcuts_find(const struct shortcuts *shortcuts, struct chip *chip,
                                     uint32_t address)
{
    EACH_IN (const struct stretch, stretch, shortcuts->stretches)
        if (stretch->start.pc == address && reads_the_same(stretch, chip) &&
            chip_is_in(chip, &stretch->start))
            return stretch;
    return NULL;
}

uint64_t shortcuts_take(const struct shortcuts *shortcuts, const struct stretch *stretch,
                        struct chip *chip)
{
    uint64_t instructions = 0;

    do {
        EACH_IN (const struct word, word, stretch->writes)
            *cell_of(chip, word) = (*cell_of(chip, word) & ~word->mask) | word->value;
        instructions += stretch->instructions;
        if (stretch == last_stretch(shortcuts)) {
            chip->cpu = shortcuts->end;
            chip->ending = shortcuts->ending;
            break;
        }
        chip->cpu = (++stretch)->start;
    } while (reads_the_same(stretch, chip));
    return 2 * instructions;
}
