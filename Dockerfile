# The full image has the C compiler that makes the games fast. Only what it builds is kept.
FROM python:3.11-bookworm AS build
COPY . /source
RUN python -m venv /opt/duelhall \
    && /opt/duelhall/bin/pip install --no-cache-dir --constraint /source/.ci/requirements.txt "/source[cluster,lab,onnx]" \
    && /opt/duelhall/bin/python -c "import duelhall_games; assert duelhall_games.COMPILED"

FROM python:3.11-slim-bookworm AS base
RUN useradd --create-home --uid 10001 duelhall \
    && install --directory --owner duelhall --mode 700 /run/duelhall
WORKDIR /home/duelhall
ENV PATH=/opt/duelhall/bin:$PATH DUELHALL_HOST=0.0.0.0

# `--target runner` has the tool chains that uploaded bots are built with, and the sandbox's needs.
FROM base AS runner
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        bubblewrap cargo default-jdk-headless g++ golang-go make nodejs rustc \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/duelhall /opt/duelhall
USER 10001
CMD ["duelhall", "runner"]

FROM base AS server
COPY --from=build /opt/duelhall /opt/duelhall
USER 10001
EXPOSE 8765
CMD ["duelhall", "up"]
