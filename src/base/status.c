#include "keelboot/status.h"

#define NAME_CASE(number, name, sentence)                                                          \
    case number:                                                                                   \
        return #name;

#define TEXT_CASE(number, name, sentence)                                                          \
    case number:                                                                                   \
        return sentence;

const char *kb_status_name(kb_status status)
{
    switch (status) {
        KB_STATUSES(NAME_CASE)
    }
    return "UNKNOWN";
}

const char *kb_status_text(kb_status status)
{
    switch (status) {
        KB_STATUSES(TEXT_CASE)
    }
    return "a reason that this version does not know";
}
