#include "remote/token.h"

#include <p11-kit/p11-kit.h>
#include <string.h>

#include "pki/passphrase.h"

enum { SLOTS_MAX = 256, FILTERS_MAX = 8 };

void token_require(const struct token *token, CK_RV result, const char *action)
{
    if (result != CKR_OK)
        fail("%s: the token could not %s: %s", token->name, action, p11_kit_strerror(result));
}

static P11KitUri *parse_uri(const char *text)
{
    /* Said first, so that no message repeats the PIN. */
    if (strstr(text, "pin-value="))
        fail("a PIN in a PKCS#11 URI can be read by other users; use pin-source=FILE, "
             "--passphrase-file or KEELBOOT_PASSPHRASE");

    P11KitUri *uri = p11_kit_uri_new();
    int result = uri ? p11_kit_uri_parse(text, P11_KIT_URI_FOR_ANY, uri) : P11_KIT_URI_NO_MEMORY;
    if (result != P11_KIT_URI_OK || p11_kit_uri_any_unrecognized(uri)) {
        p11_kit_uri_free(uri);
        fail("%s: this is not a PKCS#11 URI of known attributes; write it like "
             "'pkcs11:token=NAME;object=LABEL'",
             text);
    }
    return uri;
}

/* The module that the URI gives, or else all that are registered with p11-kit. Ends with NULL. */
static CK_FUNCTION_LIST **load_modules(const struct token *token)
{
    const char *path = p11_kit_uri_get_module_path(token->uri);

    p11_kit_be_quiet();
    if (!path) {
        static CK_FUNCTION_LIST **registered;
        if (!registered && !(registered = p11_kit_modules_load_and_initialize(0)))
            fail("%s: p11-kit cannot load its modules: %s", token->name, p11_kit_message());
        return registered;
    }
    CK_FUNCTION_LIST **modules = allocate(2 * sizeof(CK_FUNCTION_LIST *));
    if (!(modules[0] = p11_kit_module_load(path, 0)))
        fail("%s: the module cannot be loaded; check module-path", token->name);
    token_require(token, p11_kit_module_initialize(modules[0]), "start");
    return modules;
}

static bool slot_matches(const struct token *token, CK_FUNCTION_LIST *module, CK_SLOT_ID slot)
{
    CK_SLOT_ID wanted = p11_kit_uri_get_slot_id(token->uri);
    CK_INFO library;
    CK_SLOT_INFO reader;
    CK_TOKEN_INFO info;

    return (wanted == (CK_SLOT_ID)-1 || wanted == slot) && module->C_GetInfo(&library) == CKR_OK &&
           p11_kit_uri_match_module_info(token->uri, &library) &&
           module->C_GetSlotInfo(slot, &reader) == CKR_OK &&
           p11_kit_uri_match_slot_info(token->uri, &reader) &&
           module->C_GetTokenInfo(slot, &info) == CKR_OK && info.flags & CKF_TOKEN_INITIALIZED &&
           p11_kit_uri_match_token_info(token->uri, &info);
}

/* Several matches are refused: a PIN tried on the wrong token counts towards locking it. */
static CK_SLOT_ID find_slot(struct token *token)
{
    CK_SLOT_ID found = 0;

    for (CK_FUNCTION_LIST **module = load_modules(token); *module; module++) {
        CK_SLOT_ID slots[SLOTS_MAX];
        CK_ULONG count = SLOTS_MAX;
        if ((*module)->C_GetSlotList(CK_TRUE, slots, &count) != CKR_OK)
            continue;
        for (CK_ULONG i = 0; i < count; i++) {
            if (!slot_matches(token, *module, slots[i]))
                continue;
            if (token->module)
                fail("%s: several tokens match; add token=NAME or serial=NUMBER", token->name);
            token->module = *module;
            found = slots[i];
        }
    }
    if (!token->module)
        fail("%s: no token matches; check its name, or add ?module-path=LIBRARY", token->name);
    return found;
}

struct token *token_open(const char *uri, const char *pin_file)
{
    struct token *token = allocate(sizeof *token);

    *token = (struct token){.name = uri, .pin_file = pin_file, .uri = parse_uri(uri)};
    const char *source = p11_kit_uri_get_pin_source(token->uri);
    if (source)
        token->pin_file = source + (strncmp(source, "file:", 5) == 0 ? 5 : 0);
    CK_SLOT_ID slot = find_slot(token);
    token_require(
        token, token->module->C_OpenSession(slot, CKF_SERIAL_SESSION, NULL, NULL, &token->session),
        "open a session");
    return token;
}

void token_log_in(const struct token *token)
{
    CK_SESSION_INFO session;
    CK_TOKEN_INFO info;

    token_require(token, token->module->C_GetSessionInfo(token->session, &session), "answer");
    token_require(token, token->module->C_GetTokenInfo(session.slotID, &info), "answer");
    if (session.state == CKS_RO_USER_FUNCTIONS || !(info.flags & CKF_LOGIN_REQUIRED))
        return;

    bool has_keypad = info.flags & CKF_PROTECTED_AUTHENTICATION_PATH;
    char *pin = has_keypad ? NULL : passphrase_obtain(token->name, token->pin_file, false);
    token_require(
        token,
        token->module->C_Login(token->session, CKU_USER, (CK_UTF8CHAR *)pin, pin ? strlen(pin) : 0),
        "log in");
}

CK_OBJECT_HANDLE token_find(const struct token *token, CK_OBJECT_CLASS class)
{
    CK_ATTRIBUTE filters[FILTERS_MAX] = {{CKA_CLASS, &class, sizeof class}};
    CK_OBJECT_HANDLE found[2] = {CK_INVALID_HANDLE};
    CK_ULONG used = 1;
    CK_ULONG count;

    /* The URI's own type is passed over, since it names both halves of the key. */
    const CK_ATTRIBUTE *given = p11_kit_uri_get_attributes(token->uri, &count);
    for (CK_ULONG i = 0; i < count && used < FILTERS_MAX; i++)
        if (given[i].type != CKA_CLASS)
            filters[used++] = given[i];
    token_require(token, token->module->C_FindObjectsInit(token->session, filters, used), "search");
    token_require(token, token->module->C_FindObjects(token->session, found, 2, &count), "search");
    token_require(token, token->module->C_FindObjectsFinal(token->session), "search");
    if (count > 1)
        fail("%s: several keys match; add object=LABEL or id=ID", token->name);
    return count ? found[0] : CK_INVALID_HANDLE;
}

struct bytes token_attribute(const struct token *token, CK_OBJECT_HANDLE object,
                             CK_ATTRIBUTE_TYPE type)
{
    CK_ATTRIBUTE attribute = {.type = type};

    for (int pass = 0; pass < 2; pass++) { /* for the size, then for the value */
        attribute.pValue = pass ? allocate(attribute.ulValueLen) : NULL;
        token_require(token,
                      token->module->C_GetAttributeValue(token->session, object, &attribute, 1),
                      "give the public key");
    }
    return (struct bytes){attribute.pValue, attribute.ulValueLen};
}
