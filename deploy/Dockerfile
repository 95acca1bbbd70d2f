# An image that serves a game. Build it from the root of troupe's checkout:
#
#   docker build -f deploy/Dockerfile -t arena-server .
#   docker build -f deploy/Dockerfile --build-context game=../my-game -t my-server .
ARG BASE=debian:12-slim

FROM scratch AS game
COPY examples/arena /

FROM ${BASE} AS engine
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl make
WORKDIR /src
COPY . .
RUN make package \
    && mkdir /opt/troupe \
    && tar -xzf build/troupe-*-linux-*.tar.gz -C /opt/troupe --strip-components=1 \
    && rm /opt/troupe/lib/*.a

# The server loads the code that players have, so it knows them as the same build, and needs no compiler.
FROM engine AS pack
COPY --from=game / /game
RUN tools/with-environment.sh build/release/bin/troupe pack /game -o /opt/game

FROM ${BASE}
COPY --from=pack /opt/troupe/bin /opt/troupe/bin
COPY --from=pack /opt/troupe/lib /opt/troupe/lib
COPY --from=pack /opt/game /opt/game
USER 10001:10001
EXPOSE 40000/udp
# No shell comes between, so SIGTERM reaches the server.
ENTRYPOINT ["/opt/troupe/bin/troupe-server", "/opt/game", "--listen", "0.0.0.0:40000"]
