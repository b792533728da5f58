# The full image has the C compiler that makes the games fast. Only what it builds is kept.
FROM python:3.11-bookworm AS build
COPY . /source
RUN python -m venv /opt/duelhall \
    && /opt/duelhall/bin/pip install --no-cache-dir --constraint /source/.ci/requirements.txt "/source[cluster,lab]" \
    && /opt/duelhall/bin/python -c "import duelhall_games; assert duelhall_games.COMPILED"

FROM python:3.11-slim-bookworm
COPY --from=build /opt/duelhall /opt/duelhall
RUN useradd --create-home --uid 10001 duelhall
USER 10001
WORKDIR /home/duelhall
ENV PATH=/opt/duelhall/bin:$PATH DUELHALL_HOST=0.0.0.0
EXPOSE 8765
CMD ["duelhall", "up"]
