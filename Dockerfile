# One image for a server of your own and for the render function on AWS. It takes dist/, so run `npm ci` first.
FROM node:24-bookworm-slim

RUN apt-get update \
 && apt-get install -y --no-install-recommends chromium ca-certificates fonts-liberation tini \
 && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/linkdrift
COPY package*.json ./
RUN npm install --omit=dev --omit=peer --ignore-scripts --no-audit --no-fund && npm cache clean --force
COPY dist dist
RUN chmod -R a+rX dist package.json \
 && chmod a+x dist/command/main.js \
 && ln -s /opt/linkdrift/dist/command/main.js /usr/local/bin/linkdrift \
 && useradd --uid 10001 --create-home linkdrift \
 && install -d -o linkdrift -g linkdrift -m 700 /data

USER 10001
ENV LINKDRIFT_DATA=/data
VOLUME /data
EXPOSE 4810
# tini collects the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "--", "linkdrift"]
CMD ["serve", "--host", "0.0.0.0"]
