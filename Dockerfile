# One image for AgentCore Runtime (the default command) and for `serve` and `worker`. See docs/deploying.md.
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN python -m venv /opt/factbound \
    && /opt/factbound/bin/pip install --no-cache-dir -c constraints.txt ".[agentcore,otlp]"

FROM python:3.11-slim
# Agents' scripts are confined with libseccomp2.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home factbound \
    && install -d -o factbound -m 700 /data
COPY --from=build /opt/factbound /opt/factbound
ENV PATH=/opt/factbound/bin:$PATH
USER 10001
WORKDIR /home/factbound
EXPOSE 8080
ENTRYPOINT ["factbound"]
CMD ["agentcore", "--host", "0.0.0.0"]
