// The log as lines of JSON.
#include <troupe/unstable/hosting.h>
#include <troupe/unstable/json.h>

#include <inttypes.h>
#include <time.h>

// A match's number is a string, since many readers would round it to a double.
void tr_log_as_json(void *file, tr_log_level level, const char *message) {
    static const char *const levels[] = {"debug", "info", "warn", "error"};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &(struct tm){0}));

    flockfile(file);
    (void)fprintf(file, "{\"time\": \"%s.%03ldZ\", \"level\": \"%s\"", date, now.tv_nsec / 1000000, levels[level]);
    if (tr_hosted_match()) (void)fprintf(file, ", \"match\": \"%" PRIu64 "\"", tr_hosted_match());
    (void)fputs(", \"message\": ", file);
    tr_json_print_string(file, message);
    (void)fputs("}\n", file);
    (void)fflush(file);
    funlockfile(file);
}
