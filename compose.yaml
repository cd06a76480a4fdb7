# Replicas of bellmaze behind one address, sharing their rooms through Valkey. See docs/deployment.md.
services:
  bellmaze:
    build: .
    deploy:
      replicas: 2
    environment:
      BELLMAZE_REDIS_URL: redis://valkey:6379
      BELLMAZE_PUBLIC_URL: ${BELLMAZE_PUBLIC_URL:-}
      BELLMAZE_ROOM_IDLE: ${BELLMAZE_ROOM_IDLE:-}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    depends_on: [valkey]

  # It keeps nothing on disk: after a restart, the replicas fill it again.
  valkey:
    image: valkey/valkey:8-alpine
    command: [valkey-server, --save, ""]
    restart: unless-stopped

  proxy:
    image: caddy:2-alpine
    ports: ["${PORT:-8000}:8000"]
    configs:
      - source: caddyfile
        target: /etc/caddy/Caddyfile
    restart: unless-stopped
    depends_on: [bellmaze]

configs:
  caddyfile:
    content: |
      {
        admin off
      }
      (replicas) {
        dynamic a bellmaze 8000 {
          refresh 2s
        }
        lb_try_duration 10s
        # Passes on the X-Forwarded-Host of a proxy in front of this one.
        trusted_proxies private_ranges
      }
      :8000 {
        # A watched script and its page, which are on one machine, must meet on one replica.
        reverse_proxy /api/watch/* {
          import replicas
          lb_policy ip_hash
        }
        reverse_proxy {
          import replicas
          lb_policy random
        }
      }
