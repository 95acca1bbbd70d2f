// Damaging a file's bytes as disks, transfers, exporters and people do.
#ifndef TROUPE_TESTS_FAULTS_DAMAGE_H
#define TROUPE_TESTS_FAULTS_DAMAGE_H

#include "base/array.h"
#include "support/test.h"

typedef TR_ARRAY(unsigned char) file_bytes;

/// Makes a few changes. In a PNG or an Ogg file it mostly mends the checksums, so that the decoder meets the damage.
void damage(file_bytes *file, test_random *random);

#endif
