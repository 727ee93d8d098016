# From the repository's root: docker build --file infra/Dockerfile --target coordinator|runner .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/source/target \
    cargo build --locked --release --bin reprise && cp target/release/reprise /usr/local/bin/

# Debian has no geckodriver package.
FROM rust:1.95-bookworm AS geckodriver
RUN cargo install --locked --root /usr/local geckodriver@0.37.1

FROM debian:bookworm-slim AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl libssl3 tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 reprise \
    && useradd --uid 10001 --gid 10001 --create-home reprise
WORKDIR /home/reprise
# tini reaps the processes that browsers leave behind.
ENTRYPOINT ["tini", "--", "reprise"]

FROM base AS runner
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium chromium-driver chromium-headless-shell firefox-esr \
        fonts-liberation fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*
COPY --from=geckodriver /usr/local/bin/geckodriver /usr/local/bin/
COPY --from=build /usr/local/bin/reprise /usr/local/bin/
USER 10001:10001
CMD ["runner"]

FROM base AS coordinator
RUN install -d -o reprise -g reprise /var/lib/reprise
COPY --from=build /usr/local/bin/reprise /usr/local/bin/
ENV REPRISE_LISTEN=0.0.0.0:7357 REPRISE_DATA=/var/lib/reprise REPRISE_SLOTS=0
USER 10001:10001
EXPOSE 7357
CMD ["serve"]
