x-service: &service
  build: .
  restart: unless-stopped
  stop_grace_period: 65s
  environment:
    - EIGENNAME_API_KEY
    - EIGENNAME_CORS_ORIGIN
    - EIGENNAME_WORKERS

services:
  eigenname:
    <<: *service
    ports: ["127.0.0.1:5001:5001"]

  # REPLICAS=4 docker compose --profile scaled up proxy
  replica:
    <<: *service
    profiles: [scaled]
    deploy:
      replicas: ${REPLICAS:-2}

  proxy:
    image: nginx:1.28-alpine
    profiles: [scaled]
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      replica:
        condition: service_healthy
