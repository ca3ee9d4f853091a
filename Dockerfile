FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p uttt -p agents --bins \
    && mkdir /out \
    && cd target/release \
    && cp uttt dummy manual minimax mcts /out \
    && cd /src \
    && rm -r target

FROM debian:bookworm-slim
# Bots need the certificates for wss://.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data uttt \
    && install -d -o uttt -g uttt /data
COPY --from=build /out/ /usr/local/bin/

# Inside the container the server listens everywhere. Who can reach it is decided where the ports are published.
ENV UTTT_LISTEN=0.0.0.0:8080,0.0.0.0:8765 \
    UTTT_ALLOW_HOST=localhost \
    UTTT_DB=/data/uttt.db
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["uttt", "health"]
CMD ["uttt", "serve"]
