<?php
// The router: Adminer on the one SQLite file in DATA, in the language LANGUAGE.
if (parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH) !== '/adminer/') {
    return false;
}

function adminer_object() {
    return new class extends Adminer {
        // SQLite has no passwords, so Adminer refuses it until it is told how to check one.
        function login($login, $password) {
            return $password === getenv('PASSWORD');
        }

        function credentials() {
            return ['', '', ''];
        }

        function loginFormField($name, $heading, $value) {
            $field = "<input type=hidden name='auth[driver]' value=sqlite>";
            return parent::loginFormField($name, $heading, $name === 'driver' ? $field : $value);
        }
    };
}

$_COOKIE['adminer_lang'] = getenv('LANGUAGE');
// With this it does not look for a newer version.
$_COOKIE['adminer_version'] = '0';
chdir($_SERVER['DOCUMENT_ROOT'] . '/adminer');
require 'index.php';
