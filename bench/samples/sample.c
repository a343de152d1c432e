#include "samples/sample.h"

struct kb_claim sample_claim(const struct sample *sample, bool prepared)
{
    return (struct kb_claim){
        .key = prepared ? sample->prepared : sample->key,
        .key_size = prepared ? sample->prepared_size : sample->key_size,
        .message = sample->message,
        .message_size = sizeof sample->message,
        .signature = sample->signature,
        .signature_size = sample->signature_size,
    };
}
