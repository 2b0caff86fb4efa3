/* The heap at one point of a run, as an .hprof file. */
#pragma once

#include "export/output_file.h"
#include "replay/session.h"

/* The session rests at that point. In a collection, the dump shows what that leaves. */
MUST_CHECK bool record_dump(Session *session, OutputFile *file, Error *error);
