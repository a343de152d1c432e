/* The judge of a device's life, written from the manual and the rules of the update engine alone.
 * It is told what was done to the device and what each boot started, and never looks inside.
 *
 * A power cut leaves much open, so the oracle keeps what may be so beside what must be. Each act is
 * announced before it begins, which makes its effect possible, and again when it is done. */
#ifndef TOOL_TORTURE_ORACLE_H
#define TOOL_TORTURE_ORACLE_H

#include "keelboot/report.h"
#include "torture/release.h"

/* In this order, so that the lesser of two is their "and". */
enum { NO, MAYBE, YES };
typedef uint8_t certainty;

enum rule {
    RULE_NONE,
    RULE_STARTS,
    RULE_REQUESTED,
    RULE_TOGETHER,
    RULE_PLACE,
    RULE_FLOOR,
    RULE_KEEPS,
    RULE_TAKES,
    RULE_REPORTS,
    RULE_QUIET,
    RULE_FLASH, /* not one of the nine: the contract of a flash driver */
    RULES,
};

extern const char *const rule_texts[RULES];

/* A release, as it lies in a slot. */
struct copy {
    uint8_t release;
    certainty whole;
    bool is_weak; /* it has a cell that reads differently at times */
};

/* The device's floor lies from `low` to `high`. */
struct floor {
    uint16_t low, high;
};

enum place { PLACE_UNKNOWN, PLACE_START, PLACE_OFFSET };

struct account {
    struct copy running;
    struct copy parked,
        staged;   /* in the secondary slot: what was displaced, and what was downloaded */
    uint8_t slot; /* that runs */
    certainty requested, permanent;
    bool asks_for_any; /* the request was for whatever lies in the slot */
    bool probed, probe_wins;
    uint8_t staged_at, installed_from; /* enum place */
    bool is_resent;                    /* the staged release has been in these slots before */
    uint8_t last_started;
    bool had_magic;                /* the secondary slot, after the last boot */
    uint8_t unmarked;              /* a release that was displaced with an application's trailer */
    struct floor counter, version; /* the second in ranks: see torture/ledger.h */
};

/* All that the oracle remembers. It is bytes only, so that a search can hash it. */
struct ledger {
    struct account images[KB_IMAGES_MAX];
    uint8_t trial;       /* a bit for each image that is on trial */
    bool unsure;         /* the manual does not say which are */
    certainty confirmed; /* of the trial, by the application */
    bool shaky;          /* a torn flag is all that holds the confirmation */
    bool stranded;       /* a boot has found that there is no way back */
    uint8_t trial_boots; /* that were seen */
    uint8_t lost_boots;  /* that a cut may have used up */
    bool was_cut;        /* since the last start */
    bool at_rest;        /* the last boot left nothing to do, and nothing has happened since */
    uint8_t writing_boots, waiting_boots;
    bool has_acted;              /* free for a search, whose application does a thing once */
    uint8_t marks[RELEASES_MAX]; /* see torture/ledger.h */
};

struct oracle {
    const struct terms *terms;
    const struct catalog *catalog;
    struct ledger ledger;
    enum rule broken; /* the first */
    char finding[240];
};

/* What can be seen from outside after a boot. */
struct sighting {
    kb_status status;
    bool wrote, misread;
    bool has_weak_cells; /* anywhere: a later boot may find them, and have work to do */
    struct sighted {
        uint8_t release, slot; /* NO_RELEASE if the image is absent */
        bool weak;             /* it holds cells that read differently at times */
        bool request_is_gone;  /* the secondary slot's magic is soundly blank */
        bool is_marked;        /* its swap_info has the bootloader's mark */
        bool otp_is_short;     /* few entries are left */
        uint32_t counter;
        struct kb_report report;
    } images[KB_IMAGES_MAX];
};

/* Notes a broken rule, unless one has been noted. */
void oracle_object(struct oracle *oracle, enum rule rule, const char *format, ...) PRINTF_LIKE(3);

/* The application. `done` is MAYBE before the act, and YES after it. */
void oracle_secondary_touched(struct oracle *oracle, unsigned index);
void oracle_downloading(struct oracle *oracle, unsigned index, uint8_t release);
void oracle_secondary_erasing(struct oracle *oracle, unsigned index);
void oracle_secondary_erased(struct oracle *oracle, unsigned index);
void oracle_staged(struct oracle *oracle, unsigned index, uint8_t release, certainty whole,
                   enum place place);
void oracle_requested(struct oracle *oracle, unsigned index, bool permanent, certainty done);
void oracle_confirmed(struct oracle *oracle, certainty done);
void oracle_own_trailer_erased(struct oracle *oracle);

/* The library has turned down a download with this status. */
void oracle_staging_refused(struct oracle *oracle, kb_status status);

/* The world. `half_done` says that the primary slot no longer held the image that ran last. */
void oracle_probed(struct oracle *oracle, unsigned index, uint8_t release, bool half_done);
void oracle_decayed(struct oracle *oracle, unsigned index, struct copy *copy, certainty whole);
void oracle_disturbed(struct oracle *oracle);

/* `may_have_started` says that a new image or one on trial lay whole where it runs. */
void oracle_boot_cut(struct oracle *oracle, bool may_have_started);
void oracle_boot_ended(struct oracle *oracle, const struct sighting *seen);

#endif
