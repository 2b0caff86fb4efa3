/* What tells of the author, and must stay out of files that are passed on: the user's name and folders, the
 * environment, the machine's name and time zone. */
#pragma once

#include "replay/program/program.h"

/* A longer secret is known by so many of its first bytes. */
enum { LONGEST_SECRET = 256 };

typedef struct Secrets Secrets;

/* `program` may be NULL. */
Secrets *secrets_new(const RunOptions *options, const Program *program);
void secrets_free(Secrets *secrets);

/* Whether one is among these bytes, in UTF-8, Latin-1 or UTF-16. Those of under four letters would be found
 * everywhere, so they count only for secrets_are_exactly. */
bool secrets_are_in(const Secrets *secrets, Bytes bytes);
bool secrets_are_exactly(const Secrets *secrets, Bytes bytes);

/* Those among these bytes are secrets no more. False if there were none. */
bool secrets_release(Secrets *secrets, Bytes bytes);
