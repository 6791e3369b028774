<?php
// Roundcube's configuration. Both mail servers are the benchmark's own.
$config['db_dsnw'] = 'sqlite:///' . getenv('DATA') . '/roundcube.sqlite';
$config['imap_host'] = getenv('IMAP');
$config['imap_auth_type'] = 'IMAP';
$config['smtp_host'] = getenv('SMTP');
$config['smtp_user'] = '';
$config['smtp_pass'] = '';
$config['mail_domain'] = 'club.test';
$config['log_dir'] = $config['temp_dir'] = getenv('DATA');
$config['enable_spellcheck'] = false;
$config['session_lifetime'] = 600;
$config['mail_pagesize'] = 4;
