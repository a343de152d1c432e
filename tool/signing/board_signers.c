#include "signing/board_signers.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "board/quorums.h"
#include "board/settings.h"
#include "board/trust.h"
#include "keys/load.h"
#include "signing/order.h"
#include "verify/signature/signers.h"

/* The board's keys by their ids. After them come the other signers, since `configure --key` may
 * have given those to the bootloader. */
struct roll {
    struct key keys[BOARD_KEYS_MAX];
    size_t count;
};

static size_t id_of(const struct roll *roll, const struct key *key)
{
    size_t id = 0;
    while (id < roll->count && !bytes_equal(roll->keys[id].public_key, key->public_key))
        id++;
    return id;
}

static struct roll *roll_of(const struct signers *signers, const struct arguments *arguments,
                            const struct board *board)
{
    struct roll *roll = allocate(sizeof *roll);

    for (; roll->count < board->key_count; roll->count++) {
        const char *path = board_key_path(board, &board->keys[roll->count]);
        if (access(path, R_OK) != 0)
            fail("%s: cannot read: %s; `sign` holds the signers to the keys of %s, so keep their "
                 "public halves with it",
                 path, strerror(errno), board->path);
        roll->keys[roll->count] = key_load(path, option_text(arguments, "passphrase-file"));
    }
    for (size_t i = 0; i < signers->count && roll->count < BOARD_KEYS_MAX; i++)
        if (id_of(roll, &signers->list[i].key) == roll->count)
            roll->keys[roll->count++] = signers->list[i].key;
    return roll;
}

static void imply(struct arguments *arguments, const char *name, const char *value)
{
    if (!option_is_set(arguments, name))
        option_add(arguments, name, value);
}

static void imply_form(struct arguments *arguments, const struct board_key *use)
{
    if (use->digests == 1U << DIGEST_PURE)
        imply(arguments, "pure", NULL);
    if (use->signature == SIGNATURE_MANIFEST && !option_is_set(arguments, "pure"))
        imply(arguments, "manifest", NULL);
}

/* NULL if the options rule out all that the device takes. */
static const struct signature_mode *mode_for(const struct arguments *arguments,
                                             const struct key *key, const struct board_key *use)
{
    for (const struct signature_mode *mode = key->scheme->modes; mode->name; mode++)
        if (board_key_takes(use, key->scheme, mode) && options_allow_mode(arguments, key, mode))
            return mode;
    return NULL;
}

struct signers signers_for_board(struct arguments *arguments, const struct board *board)
{
    struct signers signers = signers_given(arguments);
    const struct roll *roll = roll_of(&signers, arguments, board);
    uint32_t digests = signers.count ? 0 : board->key_defaults.digests;

    if (!signers.count && board->key_defaults.signature == SIGNATURE_MANIFEST)
        fail("%s: what is signed for this board is a manifest, which names its keys; give --key",
             board->path);
    if (!signers.count)
        imply_form(arguments, &board->key_defaults);
    for (struct signer *signer = signers.list; signer < signers.list + signers.count; signer++) {
        const struct board_key *use = board_key_use(board, id_of(roll, &signer->key));
        digests |= use->digests ? use->digests : UINT32_MAX;
        if (!is_in_manifest(signer->key.scheme->modes))
            imply_form(arguments, use);
    }
    if (digests == 1U << DIGEST_SHA512)
        imply(arguments, "sha", "512"); /* for the image's own digest too */
    for (struct signer *signer = signers.list; signer < signers.list + signers.count; signer++)
        signer->mode =
            mode_for(arguments, &signer->key, board_key_use(board, id_of(roll, &signer->key)));
    return signers_arranged(&signers, arguments);
}

static bool counts(const struct signer *signer, const struct board_key *use)
{
    const struct scheme *scheme = signer->key.scheme;

    return board_key_takes(use, scheme, signer->mode) &&
           is_in_manifest(signer->mode) ==
               (use->signature == SIGNATURE_MANIFEST || is_in_manifest(scheme->modes));
}

/* By the first `count` keys of the roll. */
static bool meets(const struct board *board, const char *line, const struct roll *roll,
                  size_t count, uint32_t signed_by)
{
    const struct kb_trust trust = {.quorums = board_demands(board, line, roll->keys, count)};

    return signed_by & ((UINT64_C(1) << count) - 1) &&
           !(trust.quorums && kb_shortfall(&trust, signed_by));
}

/* Devices in the field may be under either line, unless the image itself orders the upgrade. */
static bool is_enough(const struct board *board, bool upgrades, const struct roll *roll,
                      size_t count, uint32_t signed_by)
{
    return (!upgrades && meets(board, "require", roll, count, signed_by)) ||
           (board->upgrade && meets(board, "upgrade", roll, count, signed_by));
}

static const char *lack_of_signers(const struct board *board, bool upgrades, bool retires)
{
    const char *line = upgrades ? "upgrade" : "require";
    const char *policy = upgrades ? board->upgrade : board->require;
    const char *signers = retires ? "the signers that it does not retire" : "its signers";

    if (!policy)
        return text_of("%s: a device would refuse the image, as it trusts none of %s; add a --key",
                       board->path, signers);
    return text_of("%s: a device would refuse the image, as %s do not meet `%s = %s`; give --key "
                   "or --fix-sig for each key that is needed",
                   settings_place(board, "policy", line), signers, line, policy);
}

void signers_check_enough(const struct signers *signers, const struct arguments *arguments,
                          const struct board *board)
{
    const struct roll *roll = roll_of(signers, arguments, board);
    bool upgrades = option_is_set(arguments, "upgrade-policy");
    uint32_t signed_by = 0, retired = 0;
    const char *lack = NULL;

    for (unsigned id = 0; id < roll->count; id++) {
        const struct signer *signer = NULL;
        for (size_t i = 0; i < signers->count; i++) {
            if (id_of(roll, &signers->list[i].key) != id)
                continue;
            signer = &signers->list[i];
            signed_by |= (uint32_t)counts(signer, board_key_use(board, id)) << id;
        }
        if (signer && !board_has(signed_by, id))
            lack = text_of("%s: a device would refuse the image, as %s does not take %s from this "
                           "key; leave out --sha, --pure and --rsa-padding, or change `hash`",
                           signer->key.name, board->path, signer->mode->title);
        if (signer && order_retires(arguments, board, &roll->keys[id]))
            retired |= UINT32_C(1) << id;
    }

    signed_by &= ~retired;
    if (is_enough(board, upgrades, roll, roll->count, signed_by)) {
        if (board->key_count && !is_enough(board, upgrades, roll, board->key_count, signed_by))
            warn_user("%s has no [key] section in %s, so only a development bootloader that was "
                      "given it with --key boots this image",
                      roll->keys[board->key_count].name, board->path);
        return;
    }
    lack = lack ? lack : lack_of_signers(board, upgrades, retired);
    if (!option_is_set(arguments, "sig-out"))
        fail("%s", lack);
    warn_user("%s", lack);
}
