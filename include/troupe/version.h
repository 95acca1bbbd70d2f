// Which troupe this is. Source that compiles with one version compiles and works with every later one. A program or a
// game's module has to be compiled again for each minor version, and is refused at its start otherwise.
#ifndef TROUPE_VERSION_H
#define TROUPE_VERSION_H

/// The version of these headers.
#define TR_VERSION_MAJOR 1
#define TR_VERSION_MINOR 0
#define TR_VERSION_PATCH 0

/// The same as one number that grows with each release, for `#if`: 1.2.3 is 10203.
#define TR_VERSION (TR_VERSION_MAJOR * 10000 + TR_VERSION_MINOR * 100 + TR_VERSION_PATCH)

#endif
