-- Run by psql when the database is first made. "ventuno migrate --grant" then gives the rights.
\getenv password VENTUNO_SERVER_PASSWORD
CREATE ROLE ventuno_server LOGIN PASSWORD :'password';
