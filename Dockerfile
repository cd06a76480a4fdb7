FROM node:22-bookworm-slim AS node

# Node builds the page into the wheel, and is not needed after that.
FROM python:3.11-slim-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /source
COPY . .
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheels .

FROM python:3.11-slim-bookworm
RUN --mount=from=build,source=/wheels,target=/wheels \
    pip install --no-cache-dir "$(echo /wheels/*.whl)[redis]"
RUN useradd --uid 10001 --no-create-home bellmaze && install -d -o bellmaze /cache
USER 10001
ENV NUMBA_CACHE_DIR=/cache
# A container serves many people, and has no user whose work it should keep.
ENV BELLMAZE_LIBRARY=off

# Compiles the first visit and every algorithm now, so that no student waits for it.
RUN bellmaze compile
# A volume starts as a copy of this directory, and stays writable when the rest is read-only.
VOLUME /cache

EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=90s \
    CMD ["python", "-c", "from http.client import HTTPConnection as C; c = C('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["bellmaze", "serve", "--host", "0.0.0.0", "--no-browser"]
