// The loop of `troupe serve --matches`, and what signals do to it.
#include "cli/known.h"
#include "cli/online.h"
#include "cli/terminal.h"

#include <signal.h>

static volatile sig_atomic_t terminated;

static void on_terminate(int number) {
    (void)number;
    terminated = 1;
}

// Ctrl-C ends the matches at once. No reader that has gone and no file that cannot grow ends any.
static void catch_signals(void) {
    catch_interrupts();
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_terminate, .sa_flags = SA_RESTART}, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void log_error(const tr_error *error) {
    char line[32] = "";
    if (error->line) snprintf(line, sizeof line, error->column ? ":%d:%d" : ":%d", error->line, error->column);
    tr_log(TR_LOG_ERROR, "%s%s%s%s", error->file, line, *error->file || *line ? ": " : "", error->message);
}

// A container's two streams go to one log, so with Agones there is nothing but that.
static void announce(tr_hosting_status status, FILE *out) {
    tr_log(TR_LOG_INFO, "listening on %s%s%s", status.address, *status.metrics ? ", with metrics on " : "",
           status.metrics);
    if (!out) return;
    fprintf(out, "listening on %s\n", status.address);
    if (*status.metrics) fprintf(out, "metrics on http://%s/metrics\n", status.metrics);
    fflush(out);
}

bool host_matches(const project *project, tr_hosting_options options, double drain, FILE *out) {
    char origin[ORIGIN_SIZE];
    if (options.record && !project->is_pack) remember_project(project);
    options.origin = origin_of(project, origin);
    catch_signals();
    tr_error error;
    tr_hosting *hosting = tr_hosting_create(project->config, &options, &error);
    if (!hosting) {
        log_error(&error);
        return false;
    }
    for (bool announced = false; tr_hosting_update(hosting);) {
        if (interrupted() || terminated) tr_hosting_drain(hosting, interrupted() ? 0 : drain);
        if (announced) continue;
        const tr_hosting_status status = tr_hosting_status_of(hosting);
        if ((announced = status.ready)) announce(status, options.agones_port ? NULL : out);
    }
    const bool whole = !tr_hosting_status_of(hosting).failure;
    tr_hosting_destroy(hosting);
    return whole;
}
