/* Reads the audit log out, as many entries at a time as the reply holds. */
#include "keelboot/audit.h"
#include "recovery/session.h"

/* An entry with its head, and what must still follow it: the break, "off" and the map's break. */
enum { ROOM_FOR_AN_ENTRY = 2 + sizeof(struct kb_audit_entry) + 1 + 9 + 1 };

unsigned kb_recovery_read_audit(struct kb_session *session)
{
    struct kb_cbor_writer *reply = &session->reply;
    uint32_t sequence = session->arguments[KB_ARG_OFF].number;
    struct kb_audit_log log;
    struct kb_audit_entry entry;

    kb_audit_open(&log, kb_recovery_of(session)->audit_area);
    if (sequence < log.oldest)
        sequence = log.oldest;
    kb_cbor_put_number(reply, "end", log.next);
    kb_cbor_put_key(reply, "entries");
    kb_cbor_put(reply, KB_CBOR_ARRAY | KB_CBOR_INDEFINITE);
    for (; sequence < log.next && reply->size + ROOM_FOR_AN_ENTRY <= reply->capacity; sequence++)
        if (kb_audit_read(&log, sequence, &entry) == KB_OK)
            kb_cbor_put_string(reply, KB_CBOR_BYTES, (const uint8_t *)&entry, sizeof entry);
    kb_cbor_put(reply, KB_CBOR_BREAK);
    kb_cbor_put_number(reply, "off", sequence);
    return KB_RC_OK;
}
