// Starting the server, and reading its metrics.
#include "server/load/child.h"

#include "server/http.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

bool child_start(child *c, const char *const *words) {
    int ends[2];
    if (pipe(ends) != 0 || (c->id = fork()) < 0) return false;
    if (c->id == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGINT) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0)
            execv(words[0], (char *const *)words);
        perror(words[0]);
        _exit(1);
    }
    close(ends[1]);
    FILE *said = fdopen(ends[0], "r");
    char port[8] = "";
    const bool ok = fscanf(said, "listening on %63s metrics on http://127.0.0.1:%7[0-9]", c->address, port) == 2;
    fclose(said);
    c->metrics_port = (uint16_t)strtoul(port, NULL, 10);
    return ok;
}

bool child_end(child *c) {
    int status = -1;
    return c->id > 0 && kill(c->id, SIGINT) == 0 && waitpid(c->id, &status, 0) > 0 && status == 0;
}

bool child_scrape(const child *c, tr_text *page) {
    return tr_http_ask(c->metrics_port, "GET", "/metrics", NULL, page) == 200;
}

double series(const tr_text *page, const char *name) {
    char start[128];
    snprintf(start, sizeof start, "\n%s ", name);
    const char *line = strstr(tr_text_string(page), start);
    return line ? strtod(line + strlen(start), NULL) : 0;
}

double quantile(const tr_text *before, const tr_text *after, const char *histogram, double share) {
    char name[128];
    snprintf(name, sizeof name, "%s_count", histogram);
    const double rank = share * (series(after, name) - series(before, name));
    snprintf(name, sizeof name, "\n%s_bucket{le=\"", histogram);
    double low = 0, below = 0;
    for (const char *a = tr_text_string(before), *b = tr_text_string(after);
         (a = strstr(a, name)) && (b = strstr(b, name));) {
        a += strlen(name), b += strlen(name);
        const double high = strtod(b, NULL), count = strtod(strchr(b, ' '), NULL) - strtod(strchr(a, ' '), NULL);
        if (*b == '+') break;
        if (count >= rank && count > below) return low + (high - low) * (rank - below) / (count - below);
        low = high;
        below = count;
    }
    return low;
}
